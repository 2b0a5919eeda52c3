# The cards that have MIG. A slice is [eighths of the memory, SMs, GiB], as `nvidia-smi mig -lgip`
# lists it in users' reports; drivers differ by up to 2 GiB. A slice that is not listed is assumed
# to have the SMs of the same slice of the card `sms_like`, or else an even share of them.
a100: &a100
  slices:
    1g.10gb: [1, 14, 9.5]
    1g.20gb: [2, 14, 19.5]
    2g.20gb: [2, 28, 19.5]
    3g.40gb: [4, 42, 39.25]
    4g.40gb: [4, 56, 39.25]
    7g.80gb: [8, 98, 78.75]
a100-pcie: *a100
a100-40gb: &a100-40gb
  sms_like: a100
  slices:
    1g.5gb: [1, 14, 4.75]
    2g.10gb: [2, 28, 9.62]
    3g.20gb: [4, 42, 19.5]
    4g.20gb: [4, 56, 19.5]
    7g.40gb: [8, 98, 39.25]
a100-pcie-40gb: *a100-40gb
h100:
  slices:
    1g.10gb: [1, 16, 9.75]
    1g.20gb: [2, 26, 19.62]
    2g.20gb: [2, 32, 19.62]
    3g.40gb: [4, 60, 39.5]
    4g.40gb: [4, 64, 39.5]
    7g.80gb: [8, 132, 79.25]
h100-nvl:
  sms_like: h100
  slices:
    1g.12gb: [1, 16, 10.75]
    1g.24gb: [2, 26, 21.62]
h200:
  sms_like: h100
  slices:
    1g.18gb: [1, 16, 16.0]
    1g.35gb: [2, 26, 32.25]
    2g.35gb: [2, 32, 32.25]
    3g.71gb: [4, 60, 69.5]
    4g.71gb: [4, 64, 69.5]
gh200-144gb:
  sms_like: h100
  slices:
    1g.18gb: [1, 16, 17.5]
    1g.36gb: [2, 26, 35.25]
    2g.36gb: [2, 32, 35.25]
b200:
  slices:
    1g.23gb: [1, 18, 20.5]
    1g.45gb: [2, 30, 44.25]
    2g.45gb: [2, 36, 44.25]
gb200:
  slices:
    1g.24gb: [1, 18, 20.0]
    1g.47gb: [2, 32, 45.5]
    2g.47gb: [2, 38, 45.5]
b300: {sms_like: b200}
gb300: {}
gh200: {sms_like: h100}
h100-pcie: {}
h20: {}
h20-3e: {}
h200-nvl: {sms_like: h100}
h800: {sms_like: h100}
rtx-pro-6000: {}
rtx-pro-6000-max-q: {}
rtx-pro-6000-workstation: {}
