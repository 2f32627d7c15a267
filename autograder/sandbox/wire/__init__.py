"""How values cross between judge and worker. Both sides run this, so it holds no secret."""
