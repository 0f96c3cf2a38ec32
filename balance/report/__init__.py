"""Results for people to read: terminal tables and the HTML page."""
