"""One thin module for each thing that a user asks for."""
