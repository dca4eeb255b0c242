SELECT id, row_number() OVER (ORDER BY qty, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(3) OVER (ORDER BY id) FROM sales WINDOW w AS (ORDER BY qty DESC)
--= 1,3,2,2,0.16666666666666666,0.42857142857142855,1
--= 2,1,5,4,0.6666666666666666,0.7142857142857143,1
--= 3,6,6,5,0.8333333333333334,1.0,1
--= 4,5,1,1,0.0,0.14285714285714285,2
--= 5,4,2,2,0.16666666666666666,0.42857142857142855,2
--= 6,2,4,3,0.5,0.5714285714285714,3
--= 7,7,6,5,0.8333333333333334,1.0,3

SELECT id, sum(qty) OVER (PARTITION BY shop), sum(qty) OVER (ORDER BY day), count(*) OVER (), avg(kg) OVER (PARTITION BY paid ORDER BY id), count(DISTINCT item) OVER () FROM sales
--= 1,1,8,7,0.5,4
--= 2,1,5,7,2.5,4
--= 3,7,NULL,7,NULL,4
--= 4,7,12,7,-0.5,4
--= 5,4,8,7,-0.25,4
--= 6,4,5,7,1.25,4
--= 7,NULL,12,7,NULL,4

SELECT id, sum(qty) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING), count(qty) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING), max(item) OVER (ORDER BY id ROWS 1 PRECEDING) FROM sales
--= 1,NULL,1,bolt
--= 2,4,1,nut
--= 3,1,2,nut
--= 4,-3,2,Écrou
--= 5,7,1,Écrou
--= 6,11,0,nut
--= 7,4,0,5%_off

SELECT id, count(*) OVER (ORDER BY qty DESC RANGE BETWEEN 3 PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY price RANGE 1.15 PRECEDING), count(*) OVER (ORDER BY kg RANGE BETWEEN CURRENT ROW AND 0.5 FOLLOWING), sum(id) OVER (ORDER BY day RANGE INTERVAL 30 DAY PRECEDING) FROM sales
--= 1,3,3,1,6
--= 2,2,1,1,8
--= 3,2,3,2,3
--= 4,1,2,1,11
--= 5,3,1,2,6
--= 6,1,1,3,14
--= 7,2,2,2,11

SELECT id, lag(qty) OVER w, lead(qty, 2, -1) OVER w, lag(qty IGNORE NULLS) OVER w, first_value(qty) OVER w, last_value(qty IGNORE NULLS) OVER w, nth_value(item, 2) OVER w FROM sales WINDOW w AS (ORDER BY id)
--= 1,NULL,NULL,NULL,4,4,NULL
--= 2,4,7,4,4,-3,nut
--= 3,-3,4,-3,4,-3,nut
--= 4,NULL,0,-3,4,7,nut
--= 5,7,NULL,7,4,4,nut
--= 6,4,-1,4,4,0,nut
--= 7,0,-1,0,4,0,nut

SELECT shop, sum(qty), sum(sum(qty)) OVER (ORDER BY shop), rank() OVER (ORDER BY count(*)) FROM sales GROUP BY shop HAVING shop IS NOT NULL
--= east,NULL,NULL,1
--= north,1,1,2
--= south,7,8,2

SELECT id, sum(qty) FILTER (WHERE paid) OVER (w ORDER BY id) FROM sales WINDOW w AS (PARTITION BY item)
--= 1,4
--= 2,NULL
--= 3,4
--= 4,7
--= 5,4
--= 6,NULL
--= 7,NULL

SELECT id FROM sales QUALIFY row_number() OVER (PARTITION BY shop ORDER BY kg DESC) = 1
--= 2
--= 4
--= 5
--= 7

SELECT * FROM (SELECT id, rank() OVER (PARTITION BY paid ORDER BY qty) AS n FROM sales) t WHERE n <= 1 AND id > 1
--= 2,1
--= 3,1
--= 5,1
--= 7,1

SELECT id FROM sales ORDER BY sum(qty) OVER (PARTITION BY shop), id
--= 1
--= 2
--= 3
--= 4
--= 5
--= 6
--= 7

SELECT n, lead(s IGNORE NULLS) OVER (ORDER BY n), lag(upper(s) IGNORE NULLS) OVER (ORDER BY n DESC), lead(s, 2, 'z' IGNORE NULLS) OVER (ORDER BY n) FROM (VALUES (3, 'a'), (1, NULL), (2, NULL), (4, ''), (5, NULL)) v(n, s)
--= 1,a,A,
--= 2,a,A,
--= 3,,,z
--= 4,NULL,NULL,z
--= 5,NULL,NULL,z

SELECT shop, sum(qty) AS total, rank() OVER (ORDER BY total) AS place FROM sales GROUP BY shop QUALIFY place < 4
--= north,1,1
--= south,7,3
--= NULL,4,2
