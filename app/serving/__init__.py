"""The live model: loading, swapping, following the store, recommending and explaining."""
