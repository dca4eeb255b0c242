SELECT id, qty > 0, qty <> 4, NOT qty = 4, qty > 0 AND paid, qty > 0 OR paid, NULL = NULL FROM sales
--= 1,True,False,False,True,True,NULL
--= 2,False,True,True,False,False,NULL
--= 3,NULL,NULL,NULL,NULL,NULL,NULL
--= 4,True,True,True,True,True,NULL
--= 5,True,False,False,True,True,NULL
--= 6,False,True,True,False,False,NULL
--= 7,NULL,NULL,NULL,NULL,NULL,NULL

SELECT id FROM sales WHERE qty <> 4
--= 2
--= 4
--= 6

SELECT id FROM sales WHERE NOT (qty > 0 AND kg < 1)
--= 2
--= 6

SELECT id FROM sales WHERE NOT (shop = 'north' OR paid)

SELECT id, qty IN (4, 7), qty NOT IN (4, NULL), qty IN (1, 2, 3, 4, 5, 6, 8, 9, 10, NULL), item NOT IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'nut') FROM sales
--= 1,True,False,True,True
--= 2,False,NULL,NULL,False
--= 3,NULL,NULL,NULL,True
--= 4,True,NULL,NULL,True
--= 5,True,False,True,False
--= 6,False,NULL,NULL,NULL
--= 7,NULL,NULL,NULL,True

SELECT id, qty BETWEEN 0 AND 4, qty NOT BETWEEN 0 AND kg, paid IS TRUE, paid IS NOT FALSE, qty IS DISTINCT FROM 4, shop IS NOT DISTINCT FROM item FROM sales
--= 1,True,True,True,True,False,False
--= 2,False,True,False,False,True,False
--= 3,NULL,NULL,False,True,True,False
--= 4,False,True,True,True,True,False
--= 5,True,True,True,True,False,False
--= 6,True,False,False,False,True,True
--= 7,NULL,NULL,False,True,True,False

SELECT id FROM sales WHERE (shop, qty) IN (('north', 4), ('south', 7))
--= 1
--= 4

SELECT 1 + 2 * 3, (1 + 2) * 3, 7 - 2 - 1, -2 * -3, 7 / 2, 2 < 3 AND NOT 3 < 2 OR FALSE, 'a' || 'b' = 'ab', -9223372036854775808
--= 7,9,4,6,3.5,True,True,-9223372036854775808

SELECT id, qty % 3, -qty % 3, qty % -3, qty % 0, price % 0.5, kg % 1, qty / 0, 1 / kg FROM sales
--= 1,1,-1,1,NULL,0.25,0.5,NULL,2.0
--= 2,0,0,0,NULL,0.10,0.5,NULL,0.4
--= 3,NULL,NULL,NULL,NULL,0.25,NULL,NULL,NULL
--= 4,1,-1,1,NULL,NULL,-0.5,NULL,-0.6666666666666666
--= 5,1,-1,1,NULL,0.00,0.25,NULL,4.0
--= 6,0,0,0,NULL,-0.05,0.0,NULL,NULL
--= 7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL

-- duckdb: SELECT id, qty // 2, -qty // 2, qty // 0 FROM sales
SELECT id, qty DIV 2, -qty DIV 2, qty DIV 0 FROM sales
--= 1,2,-2,NULL
--= 2,-1,1,NULL
--= 3,NULL,NULL,NULL
--= 4,3,-3,NULL
--= 5,2,-2,NULL
--= 6,0,0,NULL
--= 7,NULL,NULL,NULL

SELECT id, price * qty, price + 0.005, price * price, 0.1 + 0.2 = 0.3, price > 1.249, qty > 3.5 FROM sales
--= 1,5.00,1.255,1.5625,True,True,True
--= 2,-0.30,0.105,0.0100,True,False,False
--= 3,NULL,1.255,1.5625,True,True,NULL
--= 4,NULL,NULL,NULL,True,NULL,True
--= 5,48.00,12.005,144.0000,True,True,True
--= 6,0.00,-2.545,6.5025,True,False,False
--= 7,NULL,NULL,NULL,True,NULL,NULL

SELECT id, round(kg), round(price, 1), round(qty * 5, -1), floor(price), ceil(kg), trunc(kg), abs(price), sign(qty) FROM sales
--= 1,1.0,1.3,20,1,1.0,0.0,1.25,1
--= 2,3.0,0.1,-20,0,3.0,2.0,0.10,-1
--= 3,NULL,1.3,NULL,1,NULL,NULL,1.25,NULL
--= 4,-2.0,NULL,40,NULL,-1.0,-1.0,NULL,1
--= 5,0.0,12.0,20,12,1.0,0.0,12.00,1
--= 6,0.0,-2.6,0,-3,0.0,0.0,2.55,0
--= 7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL

SELECT round(2.5), round(-2.5), round(0.125, 2), round(2.5e0), pow(2, 10), pow(1, NULL), sqrt(16), ln(exp(1)), log(2, 8), log10(1000), degrees(pi())
--= 3,-3,0.13,3.0,1024.0,NULL,4.0,1.0,3.0,3.0,180.0

SELECT id, CASE WHEN qty > 4 THEN 'many' WHEN qty > 0 THEN 'few' END, CASE shop WHEN 'north' THEN 1 WHEN 'south' THEN 2.5 ELSE qty END FROM sales
--= 1,few,1.0
--= 2,NULL,1.0
--= 3,NULL,2.5
--= 4,many,2.5
--= 5,few,4.0
--= 6,NULL,0.0
--= 7,NULL,NULL

SELECT id, coalesce(qty, price, -1), nullif(qty, 4), ifnull(shop, item), if(paid, 1, 0), greatest(qty, kg), least(shop, item) FROM sales
--= 1,4.00,NULL,north,1,4.0,bolt
--= 2,-3.00,-3,north,0,2.5,north
--= 3,1.25,NULL,south,0,NULL,bolt
--= 4,7.00,7,south,1,7.0,south
--= 5,4.00,NULL,nut,1,4.0,nut
--= 6,0.00,0,NULL,0,0.0,NULL
--= 7,-1.00,NULL,east,0,NULL,5%_off

SELECT id, CASE WHEN item = '5' THEN CAST(item AS INT) ELSE 0 END, TRY_CAST(left(item, 1) AS INT), TRY_CAST(qty * 100 AS TINYINT) FROM sales
--= 1,0,NULL,NULL
--= 2,0,NULL,NULL
--= 3,0,NULL,NULL
--= 4,0,NULL,NULL
--= 5,0,NULL,NULL
--= 6,0,NULL,0
--= 7,0,5,NULL

SELECT id, CAST(qty AS VARCHAR(3)), paid::text, CAST(day AS TEXT), CAST(price AS DECIMAL(5,1)), CAST(price AS DOUBLE PRECISION), CAST(day AS TIMESTAMP) FROM sales
--= 1,4,true,2024-01-31,1.3,1.25,2024-01-31 00:00:00
--= 2,-3,false,2024-02-29,0.1,0.1,2024-02-29 00:00:00
--= 3,NULL,NULL,2023-12-31,1.3,1.25,2023-12-31 00:00:00
--= 4,7,true,NULL,NULL,NULL,NULL
--= 5,4,true,2024-01-31,12.0,12.0,2024-01-31 00:00:00
--= 6,0,false,2024-03-01,-2.6,-2.55,2024-03-01 00:00:00
--= 7,NULL,NULL,NULL,NULL,NULL,NULL

SELECT id FROM sales WHERE qty = '4' AND day >= '2024-01-01' AND paid = 'true'
--= 1
--= 5

SELECT id, item LIKE 'b%', item LIKE '%t', item LIKE '%o%', item LIKE '_crou', item LIKE '%o_t', item NOT LIKE 'n_t%', item ILIKE 'é%', item LIKE '5!%!_%' ESCAPE '!', item LIKE '%', item LIKE '' FROM sales
--= 1,True,True,True,False,True,True,False,False,True,False
--= 2,False,True,False,False,False,False,False,False,True,False
--= 3,True,True,True,False,True,True,False,False,True,False
--= 4,False,False,True,True,False,True,True,False,True,False
--= 5,False,True,False,False,False,False,False,False,True,False
--= 6,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL
--= 7,False,False,True,False,False,True,False,True,True,False

SELECT a, b, a LIKE b FROM (VALUES ('abab'), ('aab'), (''), ('é'), ('a\b')) x(a), (VALUES ('%ab'), ('a%a%'), ('_'), ('%_b'), ('a\b'), ('%a_a%'), (NULL)) y(b)
--= ,%_b,False
--= ,%a_a%,False
--= ,%ab,False
--= ,_,False
--= ,a%a%,False
--= ,a\b,False
--= ,NULL,NULL
--= a\b,%_b,True
--= a\b,%a_a%,False
--= a\b,%ab,False
--= a\b,_,False
--= a\b,a%a%,False
--= a\b,a\b,True
--= a\b,NULL,NULL
--= aab,%_b,True
--= aab,%a_a%,False
--= aab,%ab,True
--= aab,_,False
--= aab,a%a%,True
--= aab,a\b,False
--= aab,NULL,NULL
--= abab,%_b,True
--= abab,%a_a%,True
--= abab,%ab,True
--= abab,_,False
--= abab,a%a%,True
--= abab,a\b,False
--= abab,NULL,NULL
--= é,%_b,False
--= é,%a_a%,False
--= é,%ab,False
--= é,_,True
--= é,a%a%,False
--= é,a\b,False
--= é,NULL,NULL

SELECT id, length(item), upper(item), substring(item FROM 2 FOR 2), substr(item, -3), substr(item, -6, 4), left(item, 2), right(item, 2), reverse(item), position('t' IN item) FROM sales
--= 1,4,BOLT,ol,olt,bo,bo,lt,tlob,4
--= 2,3,NUT,ut,nut,n,nu,ut,tun,3
--= 3,4,BOLT,ol,olt,bo,bo,lt,tlob,4
--= 4,5,ÉCROU,cr,rou,Écr,Éc,ou,uorcÉ,0
--= 5,3,NUT,ut,nut,n,nu,ut,tun,3
--= 6,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL
--= 7,6,5%_OFF,%_,off,5%_o,5%,ff,ffo_%5,0

SELECT trim('  a '), trim(LEADING 'x' FROM 'xax'), trim(TRAILING FROM ' a '), rtrim('abba', 'ab'), lpad('é', 4, 'xy'), rpad('abc', 2, '-'), repeat('ab', 2), replace('aba', 'a', ''), replace('ab', '', 'x')
--= a,ax, a,,xyxé,ab,abab,b,ab

SELECT id, shop || '-' || qty, concat_ws('/', shop, item, qty), split_part(item, 'o', 2), split_part(item, 'o', -1), starts_with(item, 'b'), contains(item, 'ol'), instr(item, 'u') FROM sales
--= 1,north-4,north/bolt/4,lt,lt,True,True,0
--= 2,north--3,north/nut/-3,,nut,False,False,2
--= 3,NULL,south/bolt,lt,lt,True,True,0
--= 4,south-7,south/Écrou/7,u,u,False,False,5
--= 5,NULL,nut/4,,nut,False,False,2
--= 6,NULL,0,NULL,NULL,NULL,NULL,NULL
--= 7,NULL,east/5%_off,ff,ff,False,False,0

-- duckdb: SELECT id, regexp_matches(item, '^[a-z]+$'), regexp_extract(item, 'o(.)', 1), regexp_replace(item, '([ou])', '<\1>', 'g') FROM sales
SELECT id, item RLIKE '^[a-z]+$', regexp_extract(item, 'o(.)'), regexp_replace(item, '([ou])', '<$1>') FROM sales
--= 1,True,l,b<o>lt
--= 2,True,,n<u>t
--= 3,True,l,b<o>lt
--= 4,False,u,Écr<o><u>
--= 5,True,,n<u>t
--= 6,NULL,NULL,NULL
--= 7,False,f,5%_<o>ff

SELECT id, year(day), EXTRACT(QUARTER FROM day), month(day), dayofyear(day), EXTRACT(isodow FROM day), weekofyear(day), dayname(day), last_day(day), epoch(day) FROM sales
--= 1,2024,1,1,31,3,5,Wednesday,2024-01-31,1706659200.0
--= 2,2024,1,2,60,4,9,Thursday,2024-02-29,1709164800.0
--= 3,2023,4,12,365,7,52,Sunday,2023-12-31,1703980800.0
--= 4,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL
--= 5,2024,1,1,31,3,5,Wednesday,2024-01-31,1706659200.0
--= 6,2024,1,3,61,5,9,Friday,2024-03-31,1709251200.0
--= 7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL

-- duckdb: SELECT id, (day + INTERVAL 1 MONTH)::DATE, (day - INTERVAL 1 YEAR)::DATE, day + 2, day + INTERVAL 36 HOUR, day - DATE '2024-01-01', (day + INTERVAL (qty) DAY)::DATE, day + 14 FROM sales
SELECT id, day + INTERVAL '1' MONTH, day - INTERVAL '1 year', day + 2, day + INTERVAL 1 DAY 12 HOURS, day - DATE '2024-01-01', day + qty * INTERVAL 1 DAY, INTERVAL 2 WEEKS + day FROM sales
--= 1,2024-02-29,2023-01-31,2024-02-02,2024-02-01 12:00:00,30,2024-02-04,2024-02-14
--= 2,2024-03-29,2023-02-28,2024-03-02,2024-03-01 12:00:00,59,2024-02-26,2024-03-14
--= 3,2024-01-31,2022-12-31,2024-01-02,2024-01-01 12:00:00,-1,NULL,2024-01-14
--= 4,NULL,NULL,NULL,NULL,NULL,NULL,NULL
--= 5,2024-02-29,2023-01-31,2024-02-02,2024-02-01 12:00:00,30,2024-02-04,2024-02-14
--= 6,2024-04-01,2023-03-01,2024-03-03,2024-03-02 12:00:00,60,2024-03-01,2024-03-15
--= 7,NULL,NULL,NULL,NULL,NULL,NULL,NULL

-- duckdb: SELECT id, date_trunc('month', day)::TIMESTAMP, date_trunc('week', day)::TIMESTAMP, strftime(day, '%d.%m.%Y'), strftime(day, '%a %-d %b ''%y'), day - DATE '2024-02-01', (day + INTERVAL 13 MONTH)::DATE, dayofweek(day) + 1 FROM sales
SELECT id, date_trunc('month', day), date_trunc('WEEK', day), strftime(day, '%d.%m.%Y'), date_format(day, 'EEE d MMM ''''yy'), datediff(day, '2024-02-01'), add_months(day, 13), dayofweek(day) FROM sales
--= 1,2024-01-01 00:00:00,2024-01-29 00:00:00,31.01.2024,Wed 31 Jan '24,-1,2025-02-28,4
--= 2,2024-02-01 00:00:00,2024-02-26 00:00:00,29.02.2024,Thu 29 Feb '24,28,2025-03-29,5
--= 3,2023-12-01 00:00:00,2023-12-25 00:00:00,31.12.2023,Sun 31 Dec '23,-32,2025-01-31,1
--= 4,NULL,NULL,NULL,NULL,NULL,NULL,NULL
--= 5,2024-01-01 00:00:00,2024-01-29 00:00:00,31.01.2024,Wed 31 Jan '24,-1,2025-02-28,4
--= 6,2024-03-01 00:00:00,2024-02-26 00:00:00,01.03.2024,Fri 1 Mar '24,29,2025-04-01,6
--= 7,NULL,NULL,NULL,NULL,NULL,NULL,NULL

-- duckdb: SELECT strptime('31/01/2024', '%d/%m/%Y')::DATE, strptime('2024-01-31 10:20', '%Y-%m-%d %H:%M'), make_date(2024, 2, 29), epoch(TIMESTAMP '2024-01-01 06:00:00' - TIMESTAMP '2023-12-31 00:00:00'), date_trunc('hour', TIMESTAMP '2024-01-31 10:20:30')
SELECT to_date('31/01/2024', 'dd/MM/yyyy'), strptime('2024-01-31 10:20', '%Y-%m-%d %H:%M'), make_date(2024, 2, 29), epoch(TIMESTAMP '2024-01-01 06:00:00' - TIMESTAMP '2023-12-31 00:00:00'), date_trunc('hour', TIMESTAMP '2024-01-31 10:20:30')
--= 2024-01-31,2024-01-31 10:20:00,2024-02-29,108000.0,2024-01-31 10:00:00

SELECT (TIMESTAMP '2024-07-01 12:00:00' AT TIME ZONE 'Europe/Berlin') AT TIME ZONE 'America/New_York', TIMESTAMPTZ '2024-01-01 00:30:00+01:00' < DATE '2024-01-01'
--= 2024-07-01 06:00:00,True

-- duckdb: SELECT id, qty, item, 2, qty, id, NULL FROM sales
SELECT id, s.box.n, BOX.inner.Name, size(l), l[1], element_at(l, -2), l[-1] FROM (SELECT id, named_struct('n', qty, 'inner', named_struct('name', item)) AS box, array(id, qty) AS l FROM sales) s
--= 1,4,bolt,2,4,1,NULL
--= 2,-3,nut,2,-3,2,NULL
--= 3,NULL,bolt,2,NULL,3,NULL
--= 4,7,Écrou,2,7,4,NULL
--= 5,4,nut,2,4,5,NULL
--= 6,0,NULL,2,0,6,NULL
--= 7,NULL,5%_off,2,NULL,7,NULL

-- duckdb: SELECT id, unnest(string_split(item, 'o')) FROM sales
SELECT id, part FROM sales, unnest(string_split(item, 'o')) AS u(part)
--= 1,b
--= 1,lt
--= 2,nut
--= 3,b
--= 3,lt
--= 4,u
--= 4,Écr
--= 5,nut
--= 7,5%_
--= 7,ff

SELECT t AT TIME ZONE 'Europe/Berlin' AT TIME ZONE 'UTC' FROM (VALUES (TIMESTAMP '2024-03-31 02:30:00'), (TIMESTAMP '2024-03-31 03:00:00'), (NULL)) v(t)
--= NULL
--= 2024-03-31 01:00:00
--= 2024-03-31 01:30:00

SELECT (t AT TIME ZONE 'Europe/Berlin' + INTERVAL 1 DAY) AT TIME ZONE 'UTC' FROM (VALUES (TIMESTAMP '2024-03-30 02:30:00'), (TIMESTAMP '2024-03-30 12:00:00')) v(t)
-- duckdb: SET TimeZone = 'Europe/Berlin'; CREATE TEMP TABLE moved AS SELECT (t::TIMESTAMPTZ + INTERVAL 1 DAY) AT TIME ZONE 'UTC' FROM (VALUES (TIMESTAMP '2024-03-30 02:30:00'), (TIMESTAMP '2024-03-30 12:00:00')) v(t); SET TimeZone = 'UTC'; FROM moved
--= 2024-03-31 01:30:00
--= 2024-03-31 10:00:00

SELECT coalesce(CAST(day AS TIMESTAMPTZ), TIMESTAMP '2000-01-01 10:00:00') AT TIME ZONE 'UTC' FROM sales
--= 2000-01-01 10:00:00
--= 2000-01-01 10:00:00
--= 2023-12-31 00:00:00
--= 2024-01-31 00:00:00
--= 2024-01-31 00:00:00
--= 2024-02-29 00:00:00
--= 2024-03-01 00:00:00
