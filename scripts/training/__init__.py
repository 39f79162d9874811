"""Makes the camera reader's two models, from rendered scenes alone."""
