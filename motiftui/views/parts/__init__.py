"""What views are made of: text, tables and charts."""
