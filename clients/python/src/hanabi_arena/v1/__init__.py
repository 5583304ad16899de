"""The generated messages and stubs of the protobuf package hanabi.v1."""
