gharial_stock_provider(hwmon)
gharial_favour_size(hwmon)
