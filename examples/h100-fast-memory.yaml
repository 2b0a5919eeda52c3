extends: h100
memory:
  bandwidth: 6.7 TB/s
