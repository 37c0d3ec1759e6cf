"""Where and how much to buy along a route.

Only `environment`, `q_network`, `training` and `weights` need Gymnasium or PyTorch.
"""
