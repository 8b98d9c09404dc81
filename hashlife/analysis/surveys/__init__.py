"""What many soups become."""
