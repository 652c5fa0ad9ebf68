"""The engine of Wang et al.: letters drawn from their Gaussians, and bent until they join."""
