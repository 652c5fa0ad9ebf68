"""The blocks of a text, such as headings, lists and tables: parsing them, setting them and drawing them."""
