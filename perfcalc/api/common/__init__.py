"""What several commands share: arguments, the device present, errors and the roofline chart."""
