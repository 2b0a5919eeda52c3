# Energies at 45 nm. To change any, put those keys in a file and pass it as --energy-table.
source: horowitz
multiply_add:  # a multiply, and an add into a 32-bit accumulator
  mark: derived
  int8: 0.3 pJ
  fp16: 2 pJ
  bf16: {value: 2 pJ, mark: assumed}  # as fp16
  fp32: 4.6 pJ
instruction: 70 pJ
register_access: {value: 1.5 pJ, mark: assumed}
per_byte:  # an eighth of a 64-bit access
  mark: derived
  shared_memory: 2.5 pJ  # a 32 KB SRAM
  buffer: 12.5 pJ  # a 1 MB SRAM
  dram: 162.5 pJ  # the low end of 1300 to 2600
