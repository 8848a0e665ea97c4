"""The example town's paintings: detailed models seen from the rig's angle, ground tiles and far scenery."""
