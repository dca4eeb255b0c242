SELECT ID, "Shop", S.qty FROM SALES AS s WHERE Id = 1
--= 1,north,4

SELECT * FROM shops ORDER BY target
--= NULL,2,0
--= north,1,4
--= west,2,7
--= south,1,NULL

SELECT * FROM shops ORDER BY target DESC
--= west,2,7
--= north,1,4
--= NULL,2,0
--= south,1,NULL

SELECT * FROM shops ORDER BY region DESC, shop NULLS FIRST
--= NULL,2,0
--= west,2,7
--= north,1,4
--= south,1,NULL

SELECT id AS qty, qty AS id FROM sales ORDER BY id DESC, 1
--= 4,7
--= 1,4
--= 5,4
--= 6,0
--= 2,-3
--= 3,NULL
--= 7,NULL

SELECT item FROM sales ORDER BY qty * -1, id LIMIT 3 OFFSET 1
--= bolt
--= nut
--= NULL

SELECT id FROM sales ORDER BY id OFFSET 5 ROWS FETCH FIRST 3 ROWS ONLY
--= 6
--= 7

SELECT id FROM sales LIMIT 0

SELECT DISTINCT shop, qty > 0 AS sold FROM sales ORDER BY ALL
--= east,NULL
--= north,False
--= north,True
--= south,True
--= south,NULL
--= NULL,False
--= NULL,True

SELECT qty * 2 AS twice, twice + 1 FROM sales WHERE id < 4
--= -6,-5
--= 8,9
--= NULL,NULL

-- duckdb: SELECT * EXCLUDE (region) FROM shops
SELECT * EXCEPT (region) FROM shops
--= north,4
--= south,NULL
--= west,7
--= NULL,0

WITH a(n) AS (SELECT qty FROM sales), b AS (SELECT max(n) AS most FROM a) SELECT x.n, y.n FROM a x, a y, b WHERE x.n < y.n AND y.n = most
--= -3,7
--= 0,7
--= 4,7
--= 4,7

WITH sales AS (SELECT id FROM sales WHERE id < 3) SELECT * FROM (WITH sales AS (SELECT id + 10 AS id FROM sales) SELECT * FROM sales) a, sales
--= 11,1
--= 11,2
--= 12,1
--= 12,2

SELECT shop FROM sales UNION SELECT shop FROM shops
--= east
--= north
--= south
--= west
--= NULL

SELECT qty FROM sales UNION ALL SELECT 2.5 UNION ALL SELECT NULL ORDER BY 1
--= -3.0
--= 0.0
--= 2.5
--= 4.0
--= 4.0
--= 7.0
--= NULL
--= NULL
--= NULL

SELECT shop FROM sales INTERSECT SELECT shop FROM shops
--= north
--= south
--= NULL

SELECT shop FROM sales EXCEPT SELECT shop FROM shops
--= east

SELECT shop FROM sales EXCEPT ALL SELECT shop FROM shops
--= east
--= north
--= south
--= NULL

SELECT qty FROM sales INTERSECT ALL SELECT qty FROM sales WHERE id > 2
--= 0
--= 4
--= 7
--= NULL
--= NULL

SELECT 1 UNION SELECT 2 INTERSECT SELECT 3 EXCEPT SELECT 4
--= 1

(SELECT id FROM sales ORDER BY id DESC LIMIT 1) UNION ALL (SELECT id FROM sales ORDER BY id LIMIT 1) ORDER BY id
--= 1
--= 7

SELECT * FROM ((SELECT 1 AS n) UNION (SELECT 2)) u WHERE n IN ((SELECT 2) UNION SELECT 3)
--= 2

VALUES (1, 'a'), (NULL, 'b'), ((SELECT max(id) FROM sales), NULL)
--= 1,a
--= 7,NULL
--= NULL,b
