"""The sheet as rows and columns, which CSV and XLSX share, and reading a game back from them."""
