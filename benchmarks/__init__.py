"""Every figure in docs/performance.md. `make bench` prints them all."""
