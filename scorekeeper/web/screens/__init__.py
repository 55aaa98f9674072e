"""One module for each screen. The app registers the `bp` of every module here."""
