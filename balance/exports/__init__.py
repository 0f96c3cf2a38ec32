"""A design in the forms that other tools take."""
