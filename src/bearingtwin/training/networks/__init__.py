"""One module a network: an `nn.Module` from (batch, channels, length) to (batch, features)."""
