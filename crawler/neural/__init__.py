"""Pretrained models, each behind an extra and loaded when first used."""
