"""What a design assumes about each type of outcome: its precision, its power, and how to simulate it."""
