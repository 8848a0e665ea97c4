#version 450
// For a pass that has no colour targets.

void main() {}
