"""Running the app on this machine: the server process, and what it says at start-up."""
