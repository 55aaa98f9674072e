// Loaded only in a secure context.
