"""The parts of a PDF sheet."""
