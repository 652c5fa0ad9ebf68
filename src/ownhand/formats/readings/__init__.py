"""The formats that a reading is saved in."""
