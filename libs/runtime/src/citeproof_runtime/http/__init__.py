"""What the services' HTTP routes share."""
