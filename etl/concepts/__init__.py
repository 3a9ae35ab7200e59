"""What each clinical concept is: its words, its codes and its parents. docs/concepts.md shows the format."""
