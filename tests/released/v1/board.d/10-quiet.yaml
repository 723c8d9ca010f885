providers:
  hwmon: {enabled: false}
  uncore: {enabled: false}
