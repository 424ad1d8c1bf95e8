"""What campaigns and jobs do alike: being created, changed, launched and closed."""
