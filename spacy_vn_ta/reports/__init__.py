"""Terminal tables, pictures and HTML pages."""
