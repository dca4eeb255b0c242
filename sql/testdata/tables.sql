CREATE VIEW sales AS SELECT id, shop, item, qty, CAST(price AS DECIMAL(8,2)) AS price, CAST(day AS DATE) AS day, CAST(kg AS DOUBLE) AS kg, paid FROM (VALUES
  (1, 'north', 'bolt', 4, 1.25, '2024-01-31', 0.5, TRUE),
  (2, 'north', 'nut', -3, 0.10, '2024-02-29', 2.5, FALSE),
  (3, 'south', 'bolt', NULL, 1.25, '2023-12-31', NULL, NULL),
  (4, 'south', 'Écrou', 7, NULL, NULL, -1.5, TRUE),
  (5, NULL, 'nut', 4, 12.00, '2024-01-31', 0.25, TRUE),
  (6, NULL, NULL, 0, -2.55, '2024-03-01', 0, FALSE),
  (7, 'east', '5%_off', NULL, NULL, NULL, NULL, NULL)
) v(id, shop, item, qty, price, day, kg, paid);

CREATE VIEW shops AS SELECT * FROM (VALUES ('north', 1, 4), ('south', 1, NULL), ('west', 2, 7), (NULL, 2, 0)) v(shop, region, target);

CREATE VIEW nobody AS SELECT * FROM shops WHERE region > 9;
