"""The built-in hands, which the neural writer makes up so that none is one person's."""
