"""The built-in rules, one module for each family. `built_in` gathers them."""
