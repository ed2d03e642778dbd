"""A new outline: reading the present one, putting the new in its place, and taking it back."""
