"""The mathematics of jmars: arrays in, arrays out."""
