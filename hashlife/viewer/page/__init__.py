"""One HTML file that holds a pattern's tree, and the script that draws it in a browser."""
