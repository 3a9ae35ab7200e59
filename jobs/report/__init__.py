"""The quality report: one HTML file, made to be mailed."""
