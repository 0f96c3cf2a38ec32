"""Files as sheets of cells: text, JSON and YAML, and workbooks with their formulas."""
