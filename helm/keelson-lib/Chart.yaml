apiVersion: v2
name: keelson-lib
description: The templates and values that every Keelson service chart shares.
type: library
version: 0.1.0
