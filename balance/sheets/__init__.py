"""Type charts, deck lists and sheets of cards, as designers keep them.

Every file becomes sheets of cells, and each shape of chart or list has a reader of sheets.
"""
