"""What is true of characters in any hand, as data: zones, join classes, accents and composition."""
