gharial_stock_provider(annotate)
target_link_libraries(annotate PRIVATE gharial::annotate_wire)
