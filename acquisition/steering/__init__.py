"""What a researcher can see and change while a study runs. Every change is logged."""
