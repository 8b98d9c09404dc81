"""Pictures, animations and the window, on matplotlib."""
