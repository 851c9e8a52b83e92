CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.assignments (
    pmid bigint NOT NULL,
    gene_id integer NOT NULL,
    tax_id integer NOT NULL,
    mentions integer NOT NULL,
    ep double precision,
    confidence double precision NOT NULL,
    subject double precision NOT NULL,
    year integer NOT NULL,
    review boolean NOT NULL,
    retracted boolean NOT NULL,
    model text NOT NULL,
    first_indexed double precision NOT NULL,
    change bigint NOT NULL
)
WITH (autovacuum_vacuum_insert_scale_factor='0.02');
CREATE TABLE public.citations (
    pmid bigint NOT NULL,
    version integer NOT NULL,
    rank bigint NOT NULL,
    file_id bigint NOT NULL,
    "position" bigint NOT NULL,
    deleted boolean NOT NULL,
    live boolean NOT NULL,
    input_hash bigint NOT NULL,
    model text NOT NULL,
    year integer NOT NULL,
    entry_date date,
    review boolean NOT NULL,
    retracted boolean NOT NULL,
    record bytea NOT NULL,
    mentions bytea NOT NULL,
    links bytea NOT NULL,
    assignments bytea NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY public.citations ALTER COLUMN record SET STORAGE EXTERNAL;
CREATE TABLE public.files (
    id bigint NOT NULL,
    name text NOT NULL,
    path text NOT NULL,
    year integer,
    number integer,
    fingerprint text,
    baseline boolean NOT NULL,
    rank bigint NOT NULL,
    options text NOT NULL,
    model text NOT NULL,
    state text NOT NULL,
    error text,
    records integer NOT NULL,
    deletions integer NOT NULL,
    arrived_at double precision NOT NULL,
    finished_at double precision
);
CREATE SEQUENCE public.files_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.files_id_seq OWNED BY public.files.id;
CREATE TABLE public.gene_counts (
    gene_id integer NOT NULL,
    percent integer NOT NULL,
    articles integer NOT NULL
);
CREATE TABLE public.jobs (
    id bigint NOT NULL,
    stage text NOT NULL,
    state text NOT NULL,
    priority integer NOT NULL,
    file_id bigint,
    payload text NOT NULL,
    model text,
    attempts integer NOT NULL,
    error text,
    worker text,
    ready_at double precision NOT NULL,
    sent_at double precision,
    finished_at double precision
);
CREATE SEQUENCE public.jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.jobs_id_seq OWNED BY public.jobs.id;
CREATE TABLE public.removals (
    pmid bigint NOT NULL,
    gene_id integer NOT NULL,
    first_indexed double precision NOT NULL,
    change bigint NOT NULL
);
CREATE TABLE public.set_aside (
    id bigint NOT NULL,
    file_id bigint NOT NULL,
    place text NOT NULL,
    stage text NOT NULL,
    reason text NOT NULL,
    entry bytea
);
CREATE SEQUENCE public.set_aside_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.set_aside_id_seq OWNED BY public.set_aside.id;
CREATE TABLE public.topics (
    pmid bigint NOT NULL,
    terms tsvector NOT NULL
);
ALTER TABLE ONLY public.topics ALTER COLUMN terms SET STORAGE EXTERNAL;
CREATE TABLE public.totals (
    id integer NOT NULL,
    articles bigint NOT NULL,
    assignments bigint NOT NULL,
    last_change bigint NOT NULL,
    baseline_year integer NOT NULL
);
CREATE TABLE public.workers (
    id text NOT NULL,
    stage text NOT NULL,
    model text,
    seen_at double precision NOT NULL
);
ALTER TABLE ONLY public.files ALTER COLUMN id SET DEFAULT nextval('public.files_id_seq'::regclass);
ALTER TABLE ONLY public.jobs ALTER COLUMN id SET DEFAULT nextval('public.jobs_id_seq'::regclass);
ALTER TABLE ONLY public.set_aside ALTER COLUMN id SET DEFAULT nextval('public.set_aside_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.assignments VALUES (99900001, 142, 9606, 2, 0.4784114735249511, 0.9772610068321228, 0.5225204229354858, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 1);
INSERT INTO public.assignments VALUES (99900001, 672, 9606, 6, 0.8042205944817058, 0.9812807440757751, 0.8898211121559143, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 2);
INSERT INTO public.assignments VALUES (99900001, 5888, 9606, 2, 0.573678744532037, 0.9754933714866638, 0.2185457944869995, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 3);
INSERT INTO public.assignments VALUES (99900002, 672, 9606, 3, 0.8610719582303681, 0.9707311391830444, 0.8560342192649841, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 4);
INSERT INTO public.assignments VALUES (99900002, 675, 9606, 2, 0.8542649818086805, 0.9707311391830444, 0.6652944684028625, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 5);
INSERT INTO public.assignments VALUES (99900002, 7157, 9606, 1, 0.4891812164747261, 0.9814488291740417, 0.053270742297172546, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 6);
INSERT INTO public.assignments VALUES (99900002, 79728, 9606, 1, 0.7933897064654947, 0.9834717512130737, 0.12842953205108643, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 7);
INSERT INTO public.assignments VALUES (99900003, 580, 9606, 2, 0.7468358175114486, 0.9816491007804871, 0.5382148027420044, 2024, true, false, '0d23e55ceaf8', 1798895233.114848, 8);
INSERT INTO public.assignments VALUES (99900003, 672, 9606, 3, 0.8396943070893714, 0.9816346764564514, 0.8262495398521423, 2024, true, false, '0d23e55ceaf8', 1798895233.114848, 9);
INSERT INTO public.assignments VALUES (99900003, 5888, 9606, 1, 0.4391007420640124, 0.9764102697372437, 0.15044796466827393, 2024, true, false, '0d23e55ceaf8', 1798895233.114848, 10);
INSERT INTO public.assignments VALUES (99900003, 7158, 9606, 1, 0.42133050123776095, 0.9727201461791992, 0.1609441339969635, 2024, true, false, '0d23e55ceaf8', 1798895233.114848, 11);
INSERT INTO public.assignments VALUES (99900004, 672, 9606, 3, 0.6429241023826051, 0.9809194207191467, 0.9605911374092102, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 12);
INSERT INTO public.assignments VALUES (99900004, 7157, 9606, 1, 0.469873459783308, 0.9809194207191467, 0.10636239498853683, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 13);
INSERT INTO public.assignments VALUES (99900005, 472, 9606, 2, 0.4341359403905097, 0.9801416397094727, 0.8259677886962891, 2021, false, false, '0d23e55ceaf8', 1798895233.114848, 14);
INSERT INTO public.assignments VALUES (99900005, 672, 9606, 1, 0.6548673517286003, 0.9780910015106201, 0.08106997609138489, 2021, false, false, '0d23e55ceaf8', 1798895233.114848, 15);
INSERT INTO public.assignments VALUES (99900005, 7157, 9606, 1, 0.5503818250986201, 0.9765710830688477, 0.23958005011081696, 2021, false, false, '0d23e55ceaf8', 1798895233.114848, 16);
INSERT INTO public.assignments VALUES (99900005, 11200, 9606, 2, 0.2739964249234148, 0.9829360246658325, 0.8511787056922913, 2021, false, false, '0d23e55ceaf8', 1798895233.114848, 17);
INSERT INTO public.assignments VALUES (99900006, 672, 9606, 2, 0.6406350783498418, 0.9790590405464172, 0.9648578763008118, 2020, false, true, '0d23e55ceaf8', 1798895233.114848, 18);
INSERT INTO public.assignments VALUES (99900007, 12189, 10090, 3, NULL, 0.9795993566513062, 0.7820059657096863, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 19);
INSERT INTO public.assignments VALUES (99900007, 22059, 10090, 2, NULL, 0.9795216917991638, 0.47938936948776245, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 20);
INSERT INTO public.assignments VALUES (99900008, 673, 9606, 1, 0.3010373835968077, 0.9827086329460144, 0.19140098989009857, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 21);
INSERT INTO public.assignments VALUES (99900008, 1956, 9606, 3, 0.4984533053819531, 0.985749363899231, 0.8773136138916016, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 22);
INSERT INTO public.assignments VALUES (99900008, 3845, 9606, 2, 0.26335407449453185, 0.9760623574256897, 0.7090156674385071, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 23);
INSERT INTO public.assignments VALUES (99900009, 3553, 9606, 2, 0.2519088046998944, 0.9819021224975586, 0.777260422706604, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 24);
INSERT INTO public.assignments VALUES (99900009, 3569, 9606, 3, 0.13261454096646053, 0.9850547313690186, 0.8223188519477844, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 25);
INSERT INTO public.assignments VALUES (99900009, 6774, 9606, 1, 0.3292706338875938, 0.9816346764564514, 0.1364317685365677, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 26);
INSERT INTO public.assignments VALUES (99900009, 7124, 9606, 2, 0.1328619249030864, 0.9776633977890015, 0.7711586356163025, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 27);
INSERT INTO public.assignments VALUES (99900010, 11816, 10090, 2, NULL, 0.9814029932022095, 0.4243670403957367, 2021, false, false, '0d23e55ceaf8', 1798895233.114848, 28);
INSERT INTO public.assignments VALUES (99900010, 16835, 10090, 2, NULL, 0.9792486429214478, 0.5543246269226074, 2021, false, false, '0d23e55ceaf8', 1798895233.114848, 29);
INSERT INTO public.assignments VALUES (99900011, 24225, 10116, 3, NULL, 0.9860281944274902, 0.9783838391304016, 2023, false, false, '0d23e55ceaf8', 1798895233.114848, 30);
INSERT INTO public.assignments VALUES (99900012, 30080, 7955, 1, NULL, 0.862796425819397, 0.2022055834531784, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 31);
INSERT INTO public.assignments VALUES (99900012, 140616, 7955, 2, NULL, 0.9637078046798706, 0.9267963171005249, 2024, false, false, '0d23e55ceaf8', 1798895233.114848, 32);
INSERT INTO public.assignments VALUES (99900013, 31293, 7227, 2, NULL, 0.7258110046386719, 0.6649304628372192, 2022, false, false, '0d23e55ceaf8', 1798895233.114848, 33);
INSERT INTO public.citations VALUES (99900001, 1, 1, 1, 0, false, true, 7077075954179187820, '0d23e55ceaf8', 2024, NULL, false, false, '\x28b52ffd6054011d0d00569d5b377049930e9c2b64a0862b4101537a3e2162404ffc4ffe96f620726fab76ad954bd807a16d02bf441fa18fdcada52ec8824997d2cf38fb2f4f004900490090a5a4f0faf4f2cb6318b8d3f31d77359bce93371e0f25020d28e070201e345c68deb26615b61e3b83027228be7d6e4da3c3b82ef65f3298157b5666cdf8299f79db198e0382106021116470a8c02051b6772ec71b92c904450281dec0cd3b5d7da59d0afbeae5591f6bd7e865f4d2c57555b8fa8f296d6daaae07de903c221113888137170dee4a674c2aacdc791e572f61f383b64a5cf5e91a92272221a14c389e88e3f958c56da4f01cf7b26dddae2b85dbac9059a164a10f0abd515ef59691e375f52dfbd54ffbf9ce2b65eaeae559b49633023c1ce85027b55ca9836bc10409204b49a13bcfc3013bce26ad3e9108fcd2c588060bb445aca10341412693616d924b0bc82dfb960fc62570a5fdb4e2494898800100858646bd9558e15b63d3b9a3eba7ac53fa8ad89a3eede25f0411003988bc6c87208277689f81bd1d9a3cf817b6cd138885c60e1dbb6d504b9338c78806438b595140896cac61ee352f1505', '\x0000000000000000050000000013d47c3f000000002e0000003300000000b20c7d3f00000000660000006b0000000008aa7c3f00000000ad000000b200000000a0e47d3f00000000f4000000f9000000006a777a3f000000002001000025010000004b3c7b3f0000000033010000380100000017c9783f0000000073010000780100000013d47c3f00000000a9010000ae01000000d4fe763f00000000d1010000d60100000094ff7c3f', '\x00000000a0020000010000008e00000002000000a002000003000000a0020000040000008e00000005000000a0020000060000000017000007000000a0020000080000000017000009000000a0020000', '\x000000008e00000086250000020000008f8834284b9ede3fc72d7a3fe6c3053f00000000a00200008625000006000000023202d42cbce93f37357b3f51cb633f00000000001700008625000002000000309dc586935be23fefb9793f78ca5f3e');
INSERT INTO public.citations VALUES (99900002, 1, 1, 1, 1, false, true, -458439736204253057, '0d23e55ceaf8', 2023, NULL, false, false, '\x28b52ffd60860045090096534132606dd2013070dbc80d5411f20222778409123fac257b1bed963326092189483b49d1e2fe5187a60169487f2c8d2988bc3e0f3300330032003e444888f22e6d4a8e30ff38a6602f6f2beac7f0cab425e555c3b8a92f3d8ea64d572e070e187f95b5f74c26c489180900c1081f49f795b3626e4c21b098727e95be15fde7a8733c1dbaad5227ef9bfb38aa58bcea0283cd4384d15c36964403954bfb4be2309e55e8f01011f800a0c077b97645dfa331abefe4aca32f7a4acbf05ddf4bc94f6f4553ce11ba26a956a755ca117e5d6b4e7a15eb3466bc18fc55cda4bd67386083c93aee0d980db8d9ae848c8b3349e3bb685880402078d669398160ca99e5becb2d787adc070b00a766acb64386e05d1b3577cab68d19c35371c05accc8e2f636c2407b9531', '\x00000000090000000e000000004b3c7b3f0000000013000000180000000095d77e3f00000000550000005c00000000c2e14b3f000000005e00000063000000002fd37e3f00000000680000006c000000000f807d3f00000000b8000000bd00000000b93b7b3f', '\x00000000a002000001000000a302000002000000a002000002000000a3020000030000007037010004000000f51b000005000000a0020000', '\x00000000a002000086250000030000007a4483c7e68deb3fd681783f0f255b3f00000000a30200008625000002000000ea8fdf832356eb3fd681783fbd502a3f00000000f51b000086250000010000007ae4a4bbbe4edf3f3b407b3f6c325a3d000000007037010086250000010000002a1348cf7263e93fcec47b3f0883033e');
INSERT INTO public.citations VALUES (99900003, 1, 1, 1, 2, false, true, -182959910186010334, '0d23e55ceaf8', 2024, NULL, true, false, '\x28b52ffd60550025080026913a326055930e704954fa610638c55c0d9386c00f07d1ec96da7aefcd88c95a2b772382d81096f895d6534a03274e0e43308191072e0029002a001c015de5cd6d675af6145e2963d9fcce2ba765d9dbf64689a5c43f24d01329783c0850e4ba26079b041140a0e3220f7798314d6f19c5f5b64fda0ebe436d0df39d7baf5a1ee3d659290b13ab3a46f7a2f0bc6bb2b17102cb0a6f89501dbacab9a546ef5cfdce85217840240f74958eddf5f9315d0e1103c859d9bde738265e750d1470f329f4a74182c12da3a8a0b1803415994c8695bd2827125e7167d960740c57da4d2f6d214303c0004780a3a9657307004cdc48c473998b4312446e7418e0143108b3014701', '\x0000000004000000090000000097177d3f000000000a0000000f000000009f447d3f00000000100000002000000001f00f213f00000000590000005e00000000ea947c3f000000006f0000007400000000127f7e3f00000000b6000000bb00000000ea947c3f00000000c4000000c9000000006e2e793f00000000dc000000e100000000bd76793f', '\x00000000a0020000010000004402000003000000a0020000040000004402000005000000a002000006000000f61b00000700000000170000', '\x00000000440200008625000002000000d72d763a14e6e73f5b4d7b3f72c8093f00000000a0020000862500000300000068c27298c6deea3f694c7b3f1785533f00000000001700008625000001000000ea1cb4ff391adc3f06f6793f080f1a3e00000000f61b00008625000001000000f2e6e73414f7da3f3004793f8ace243e');
INSERT INTO public.citations VALUES (99900004, 1, 1, 1, 3, false, true, -8074010777829481202, '0d23e55ceaf8', 2022, NULL, false, false, '\x28b52ffd605e00450800861039326055930e305094cac9ad4ebd2f2beca6502ab8a5b648246988dc338618224954f3d61b53fc0675eed740101a430c02de230f2a0028002c008cea371feec49f846e75e2b77cc459a848cef8345cc96f9a7dab921ad9175b992e456103490410f8c008abcd29bd5ac92efabd29953a2fe76e987dd3996e748484477a83c85b1e42becb8492656303e1a5340f1c1d00063c02204db1171c502cbf4398bbf77cad7bb5f6b01d6a7702675261ab3bd72164c69d3018714815154dd399306898f1ad497122d1e0768c72c8b8c0f564afa3b1c864328c6b62876978a45fd796528843d80d295a0b002e2b3fc21a0b3b544efe4b060c29af6449095bdf4a9414659c408e51993a03', '\x000000001e0000002300000000e6697d3f00000000440000004900000000240f7d3f00000000c2000000c7000000006cae7c3f00000000e7000000eb000000000b627c3f', '\x00000000a002000001000000a002000002000000a002000003000000f51b0000', '\x00000000a00200008625000003000000e6633191d592e43f891d7b3f4de9753f00000000f51b000086250000010000007fc5c1216812de3f891d7b3f87d4d93d');
INSERT INTO public.citations VALUES (99900005, 1, 1, 1, 4, false, true, 1155788874836407294, '0d23e55ceaf8', 2021, NULL, false, false, '\x28b52ffd600c00850600824d2f2f704dd2017c2edbcf70bce2c9232ede0ad7ff6689b40791925f21836847768c8d156b073435dedbcc101e806216ed05172d6fc2cb9d86040ed693a8ca4606b288ece674605455c5c826e9282887f6ecb451abf085ad38a1168f0f91001049d3b08f7d2166195be803cee4827068af9b0e6f0a0ca62fe464f95cf397de3af2694a1ca3be00371f7bb63d095d4fa2a22f548b45a6d1cdbe5cd75a1eda3336a5295d33eac49c608152999cb18f55b48d26de683ac383739041881180108d0500c30e8923cf30643768983f9036cd', '\x000000000000000003000000004fba7c3f0000000013000000180000000032517f3f000000006400000067000000002ad37a3f00000000770000007c0000000032517f3f000000008c0000008f0000000045f17d3f00000000a4000000a9000000003ae97b3f', '\x00000000d801000001000000c02b000002000000d801000003000000c02b000004000000f51b000005000000a0020000', '\x00000000d801000086250000020000005db57f1ce2c8db3f90ea7a3fa072533f00000000a00200008625000001000000188f5c60acf4e43f2c647a3f0408a63d00000000f51b000086250000010000004e906358ba9ce13f90007a3f7954753e00000000c02b000086250000020000004c16114d2889d13fb2a17b3fd9e6593f');
INSERT INTO public.citations VALUES (99900006, 1, 1, 1, 5, false, true, 7112818598093893195, '0d23e55ceaf8', 2020, NULL, false, true, '\x28b52ffd601200a50600628e2f2d804bd201f3c0a134ea2041002df162cc092d8a6d4b5b1029e71cf92491ed67406315faee833cf8bbbeb0fc451a132ae945537e2182a178524bb8a8502b6a1a839daf3ab69f6450582c167d34491781e0271d1db2960a76be780a4a34363c043800187685a7bc7a678da15d10d6c5afbdc90305c6e50a3be55e8999e31ff0a406f9d0fa4976075b3e66f9b872aa673c2fcbe9cc6f90b830ac25e4631a971573ed6d934c00399844acabbe77bc07ad57bf7632a3c61083cbe3f011d061110600560c6a4b734d5505461df10a997ada5051', '\x000000001a0000001f000000006653763f000000006d00000072000000005c98773f', '\x00000000a002000001000000a0020000', '\x00000000a00200008625000002000000e0dac5221580e43f9da37a3fed00773f');
INSERT INTO public.citations VALUES (99900007, 1, 1, 1, 6, false, true, -6407643574157011033, '0d23e55ceaf8', 2023, NULL, false, false, '\x28b52ffd605200ed0700d690382f706bd201fc2bf87bc069805849f0a55caa6398b544da836cb9ecd84bacdccdfebfe940d66d1c8c270e62a0ffa8f8022c0029002b0094737284e96a519f433c6c0ddb9323d79eabbfec0708d073b85abc01a697f06759a7a6c264f33c7c04745404cd30570939cd4baab36aa62b2e6b91ae7694abb424d437ae7e2626a1d838fc22d7a27e5a9816283206b82f720c57d99b975dc8d8f010e000705663dc7b3ea0b239dfc3e73aadb833bb863bbc7a5d7baf87e597ad118abdd9d84b281339013746855c4e241a9998c482151b5bc8c5446a62fd2018121a8d8653a18699c82bee1a0800392637d821c8f002ddb7df16cfad70a01b5ab7201dcc', '\x00000000090000000e000000004c4b7e3f000000001300000018000000001a0f7f3f00000000650000006a00000000d0e77e3f000000006f000000740000000002147f3f00000000bd000000c200000000b4fa7d3f', '\x000000009d2f0000010000002b560000020000009d2f0000030000002b560000040000009d2f0000', '\x000000009d2f00006a27000003000000000000000000f87f06c77a3f8b31483f000000002b5600006a27000002000000000000000000f87fefc17a3f8672f53e');
INSERT INTO public.citations VALUES (99900008, 1, 1, 1, 7, false, true, -8485937574677050904, '0d23e55ceaf8', 2024, NULL, false, false, '\x28b52ffd605900250800f6513b307055920e1c3a839d0c97705cc07bec48fadf112d1259aa2de54a6dd29adc4e6f02b341636c099416ffeb350c508f855e2d002b002a009d92976dbaaebf5c6a25562bfe914c9c6f3f9362bff592df69a964f7a7bb1a3b6a87681e074a068a0820109211c72b84ced1b6a89f6fa1cb53576f9056633fec6c877a5dfe5a7335ba1f2420dca2db1a8e4c843329a6330c0ec179db654a3e6f27ac1ceacbb2e50c1ba75a2e9f50bf9f2eb4e02b14bf7d954ad7bde44b9a47e1bc0116af3d646ef361a1e329b688410323595acdcdc605068379c95c430ae7953d43e5682957d99a13dae0f1016000242052f04826010600a1666fb7438ccc1350b2da76cc356ceda928', '\x000000000000000004000000001cf57c3f00000000250000002900000000b3ca7e3f00000000990000009d0000000008bb7c3f00000000a1000000a50000000023b97e3f00000000d4000000f40000000047056c3f00000000f6000000fa00000000ddc27e3f', '\x00000000050f000001000000a407000002000000050f000003000000a102000004000000a407000005000000a4070000', '\x00000000a1020000862500000100000011fd5a4d3244d33fcb927b3f9ffe433e00000000a40700008625000003000000b0b54cb1a8e6df3f125a7c3fa097603f00000000050f000086250000020000002e3b4e0ccbdad03f39df793f0d82353f');
INSERT INTO public.citations VALUES (99900009, 1, 1, 1, 8, false, true, 479307073815134152, '0d23e55ceaf8', 2022, NULL, false, false, '\x28b52ffd602e00ed070066103a336055930e3050944a13599db2ee5292ba01cc302da246b6bccc6eb99fc95a2b972022aa3736470faef7814de1ab6943308191072e0027002d000d9359dcb3ece52c77722c01cfd9e23aef21cf24ba4a51f17e8373f04ca22bce6b701e494325a1b30f0104381701bc1051d9d3e6bdd2d627293cdcdeb7fae5d5bace1675bdaf5ecd61b36e67e6cdbdcb25161d08061e00063e022085ec3250df75f5954e2cd7112a910ae5185e89952de5d073679d1673d6a57901e4994404873c01136a5d678bba1c6e10e1809c2d2e60542893b65f248362b3d940659996110abfb8b3e4171dc39536ebc45147050057866cb3434ce773933c26c711db3c03', '\x0000000000000000050000000001577d3f000000000a0000000f00000000a08a7d3f00000000170000001b0000000049127e3f0000000078000000850000000020907e3f00000000870000008b000000003d847c3f00000000980000009d0000000016d87c3f00000000a1000000a60000000001767d3f00000000b2000000b7000000005da37e3f', '\x00000000d41b000001000000e10d000002000000f10d000003000000f10d000004000000f10d000005000000d41b000006000000e10d000007000000761a0000', '\x00000000e10d00008625000002000000feab701b461fd03ff05d7b3f8afa463f00000000f10d000086250000030000006866366683f9c03f8c2c7c3f7d83523f00000000761a000086250000010000005a250523c512d53f694c7b3fc5b40b3e00000000d41b0000862500000200000096d22b9b9e01c13f26487a3fa76a453f');
INSERT INTO public.citations VALUES (99900010, 1, 1, 1, 9, false, true, -1921343182139468696, '0d23e55ceaf8', 2021, NULL, false, false, '\x28b52ffd602400050700d28f322c804bd201f3202c04a75981ab20a13fa856f6b746a4b62572b7b5bf77db696f72fc6ac32fb7ca576783148b680fca34df1bd27c5fdb5c8e18c284369c30d75044bc21b6afb940582c167d7326c85060956ee8de93074e5f778a33a8b0d010b8007020b62fd12a8d7fe8af757a833c99ac778f786d42acd2aaf9b063cf921715b3226c199dae9c1c3e2941e9245ecb2a4e57cd87fcf70a33e090e1782d3d2c41d89cdad00d5f6bf755f1fb2a2aeb9f056c8e9d6ca73cf9884dbcee0c31f5c43c9d8620432161230043220600d821c5303d8967483e695b42203a491bce', '\x0000000000000000040000000075587d3f000000003f0000004300000000f6f07d3f0000000045000000490000000020467b3f000000006400000068000000007c5f7e3f', '\x00000000282e000001000000c341000002000000282e000003000000c3410000', '\x00000000282e00006a27000002000000000000000000f87f3a3d7b3fa346d93e00000000c34100006a27000002000000000000000000f87f0ab07a3f38e80d3f');
INSERT INTO public.citations VALUES (99900011, 1, 1, 1, 10, false, true, -8809753284859129055, '0d23e55ceaf8', 2023, NULL, false, false, '\x28b52ffd602400e50600e24e312e804bd201f3249034bc222c58059d5e0362146aad11498abd25d1d4b6448ea406cce6bdff586134b0010e96581a0d120918dcd7583074512a7341819093bd4cc6c4344d8c508bce72f0871d3a5d892d5c612b52544163c32380031251a9ce7d7b88bd5654c8d75bad89cdb65de99d9934d10710260612812f6be79e3bb91adb662ba15e2125171581e66dc37159748510e2aafcbe3a2be7be26e21271d05495f68bfddc596ad139acb55cefdbe3ea6b9e9173af2c99719b05ffa892145c1e183e003a2a020600d9b0dbef1090781e41c388a902815012330a', '\x00000000000000000400000000743b7e3f00000000650000008600000000cb10793f00000000880000008c00000000f9aa7d3f', '\x00000000a15e000001000000a15e000002000000a15e0000', '\x00000000a15e00008427000003000000000000000000f87f586c7c3f5d777a3f');
INSERT INTO public.citations VALUES (99900012, 1, 1, 1, 11, false, true, 5407720803724040955, '0d23e55ceaf8', 2024, NULL, false, false, '\x28b52ffd600f00450600420d2c2c804bd201d3d08135ea20ec0e3a0a2d912b94ac46a42dc8961db1492369a450587031fc1fbcfc8abe21c0413410ab6f060916920ac55b2a211412c7456d835c444451a447671d746086192fdbc3109cbe794a463032380434001efa7558581e7e99a59f6e39e5f99855cbaa6f0e74b3753aaa630674f3f6591961a83c56df16e3b5e7e937eb53ee68b656c42fdefc9a28c78d314e4f7f5a95090a20a67e7ee2461573ade10f7eb3a050414947c0c6440700101bd8c79070ed2401b2e0f4b01323b6c90866', '\x0000000013000000180000000005357f3f000000005d00000062000000007af77e3f0000000091000000960000000011093c3f', '\x000000004825020001000000482502000200000080750000', '\x0000000080750000131f000001000000000000000000f87f3ae05c3ffb0e4f3e0000000048250200131f000002000000000000000000f87f8eb5763f86426d3f');
INSERT INTO public.citations VALUES (99900013, 1, 1, 1, 12, false, true, 4474974553320778555, '0d23e55ceaf8', 2022, NULL, false, false, '\x28b52ffd601000150600628c28289029e90f93b396ea047c1f088f43fa15db7e93f212293341924de486084ea12c15963b41cc04f5870b7c7d43ab9697229e96501b0f0d97079b1b100c4dd3fc9249262928652b4d19b206f5b8d6535087c484850005004311b1a5b6ea6fd62d52ffa5b203a78778956ab586a4fae9e651c79930cef15196b830fb6582baa54bb174f13f662457ff25528cd4fb20f78f0b29669a227c2da717e16092122e022a1c020a0047c62cef5099f82cab6d3521602eb8d26142afaed5931149ad3203', '\x00000000000000000500000000cdcc4c3f00000000700000007500000000cdcc4c3f', '\x000000003d7a0000010000003d7a0000', '\x000000003d7a00003b1c000002000000000000000000f87fc0ce393fe2382a3f');
INSERT INTO public.citations VALUES (99900014, 1, 19800002, 2, 0, true, false, 0, '', 0, NULL, false, false, '\x', '\x', '\x', '\x');
INSERT INTO public.files VALUES (1, 'sample.xml', '/data/sample.xml', NULL, NULL, NULL, false, 1, '{"method":"best","tax_ids":[],"genetics_only":false,"min_mention_probability":null}', '0d23e55ceaf8', 'done', NULL, 14, 0, 1798895233.098592, 1798895233.122533);
INSERT INTO public.files VALUES (2, 'pubmed99n0001.xml', '/data/pubmed99n0001.xml', 99, 1, '253-aa5c2dae', false, 19800002, '{"method":"best","tax_ids":[],"genetics_only":false,"min_mention_probability":null}', '0d23e55ceaf8', 'done', NULL, 0, 1, 1798895233.928283, 1798895233.954858);
INSERT INTO public.gene_counts VALUES (142, 97, 1);
INSERT INTO public.gene_counts VALUES (472, 98, 1);
INSERT INTO public.gene_counts VALUES (580, 98, 1);
INSERT INTO public.gene_counts VALUES (672, 97, 3);
INSERT INTO public.gene_counts VALUES (672, 98, 3);
INSERT INTO public.gene_counts VALUES (673, 98, 1);
INSERT INTO public.gene_counts VALUES (675, 97, 1);
INSERT INTO public.gene_counts VALUES (1956, 98, 1);
INSERT INTO public.gene_counts VALUES (3553, 98, 1);
INSERT INTO public.gene_counts VALUES (3569, 98, 1);
INSERT INTO public.gene_counts VALUES (3845, 97, 1);
INSERT INTO public.gene_counts VALUES (5888, 97, 2);
INSERT INTO public.gene_counts VALUES (6774, 98, 1);
INSERT INTO public.gene_counts VALUES (7124, 97, 1);
INSERT INTO public.gene_counts VALUES (7157, 97, 1);
INSERT INTO public.gene_counts VALUES (7157, 98, 2);
INSERT INTO public.gene_counts VALUES (7158, 97, 1);
INSERT INTO public.gene_counts VALUES (11200, 98, 1);
INSERT INTO public.gene_counts VALUES (11816, 98, 1);
INSERT INTO public.gene_counts VALUES (12189, 97, 1);
INSERT INTO public.gene_counts VALUES (16835, 97, 1);
INSERT INTO public.gene_counts VALUES (22059, 97, 1);
INSERT INTO public.gene_counts VALUES (24225, 98, 1);
INSERT INTO public.gene_counts VALUES (30080, 86, 1);
INSERT INTO public.gene_counts VALUES (31293, 72, 1);
INSERT INTO public.gene_counts VALUES (79728, 98, 1);
INSERT INTO public.gene_counts VALUES (140616, 96, 1);
INSERT INTO public.set_aside VALUES (1, 2, 'line 2', 'parse', '''x'' is not a PMID', NULL);
INSERT INTO public.topics VALUES (99900001, '''background'' ''brca1'' ''breaks'' ''cancer'' ''cell'' ''cells'' ''conclusions'' ''deleted'' ''died'' ''dna'' ''dose'' ''double'' ''expressing'' ''fewer'' ''foci'' ''formed'' ''gene'' ''homologous'' ''human'' ''inhibition'' ''inhibitor'' ''lacked'' ''lines'' ''loss'' ''methods'' ''mutations'' ''ovarian'' ''parp1'' ''patients'' ''poorly'' ''rad51'' ''re'' ''recombination'' ''repair'' ''respond'' ''restored'' ''results'' ''sensitises'' ''show'' ''strand'' ''tenth'' ''them'' ''three'' ''treated'' ''tumour'' ''tumours'' ''usual'' ''will'' ''without'' ''working'' ''¤142'' ''¤5888'' ''¤672'' ''§dnarepair'' ''§humans'' ''§ovarianneoplasms''');
INSERT INTO public.topics VALUES (99900002, '''2'' ''40'' ''412'' ''age'' ''before'' ''brca1'' ''brca2'' ''breast'' ''cancer'' ''carriers'' ''commonest'' ''diagnosed'' ''early'' ''families'' ''finding'' ''germline'' ''most'' ''negative'' ''palb2'' ''pathogenic'' ''sequenced'' ''tp53'' ''triple'' ''tumours'' ''variants'' ''women'' ''¤672'' ''¤675'' ''¤7157'' ''¤79728'' ''§breastneoplasms'' ''§germlinemutation'' ''§humans''');
INSERT INTO public.topics VALUES (99900003, '''53bp1'' ''bard1'' ''brca1'' ''cells'' ''describes'' ''discuss'' ''drug'' ''forks'' ''helps'' ''how'' ''human'' ''ligase'' ''load'' ''means'' ''opposes'' ''partner'' ''protect'' ''rad51'' ''replication'' ''resistance'' ''review'' ''stalled'' ''ubiquitin'' ''what'' ''¤580'' ''¤5888'' ''¤672'' ''¤7158'' ''§dnarepair'' ''§humans''');
INSERT INTO public.topics VALUES (99900004, '''14'' ''96'' ''all'' ''brca1'' ''breast'' ''carried'' ''expressed'' ''family'' ''history'' ''little'' ''methylated'' ''methylation'' ''mrna'' ''mutation'' ''nearly'' ''patients'' ''promoter'' ''silences'' ''sporadic'' ''tp53'' ''tumours'' ''without'' ''¤672'' ''¤7157'' ''§breastneoplasms'' ''§dnamethylation'' ''§humans''');
INSERT INTO public.topics VALUES (99900005, '''atm'' ''brca1'' ''chek2'' ''fibroblasts'' ''followed'' ''human'' ''irradiated'' ''irradiation'' ''kinase'' ''later'' ''minutes'' ''p53'' ''phosphorylated'' ''phosphorylates'' ''phosphorylation'' ''stabilised'' ''within'' ''¤11200'' ''¤472'' ''¤672'' ''¤7157'' ''§dnarepair'' ''§humans''');
INSERT INTO public.topics VALUES (99900006, '''30'' ''assay'' ''blood'' ''brca1'' ''breast'' ''cancer'' ''detects'' ''every'' ''found'' ''founder'' ''gene'' ''hour'' ''human'' ''mutation'' ''mutations'' ''one'' ''patients'' ''report'' ''test'' ''¤672'' ''§breastneoplasms'' ''§humans''');
INSERT INTO public.topics VALUES (99900007, '''alone'' ''arrested'' ''basal'' ''brca1'' ''causes'' ''cells'' ''deleting'' ''developed'' ''eight'' ''gland'' ''growth'' ''lacked'' ''like'' ''loss'' ''luminal'' ''mammary'' ''mice'' ''months'' ''mouse'' ''trp53'' ''tumours'' ''within'' ''¤12189'' ''¤22059'' ''§animals'' ''§mammaryneoplasmsexperimental'' ''§mice''');
INSERT INTO public.topics VALUES (99900008, '''230'' ''against'' ''among'' ''antibodies'' ''antibody'' ''braf'' ''cancer'' ''colorectal'' ''egfr'' ''epidermal'' ''factor'' ''growth'' ''kras'' ''metastatic'' ''mutation'' ''mutations'' ''none'' ''patients'' ''predict'' ''receptor'' ''resistance'' ''responded'' ''tumour'' ''whose'' ''¤1956'' ''¤3845'' ''¤673'' ''§colorectalneoplasms'' ''§humans''');
INSERT INTO public.topics VALUES (99900009, '''1β'' ''6'' ''arthritis'' ''fibroblasts'' ''given'' ''halved'' ''human'' ''il'' ''induce'' ''interleukin'' ''patients'' ''response'' ''rheumatoid'' ''secreted'' ''silencing'' ''stat3'' ''synovial'' ''tnf'' ''when'' ''¤3553'' ''¤3569'' ''¤6774'' ''¤7124'' ''§arthritisrheumatoid'' ''§humans'' ''α''');
INSERT INTO public.topics VALUES (99900010, '''aortic'' ''apoe'' ''area'' ''crossed'' ''deficient'' ''develop'' ''diet'' ''doubled'' ''faster'' ''fat'' ''fed'' ''genes'' ''high'' ''knockout'' ''lack'' ''ldlr'' ''loss'' ''mice'' ''plaques'' ''they'' ''when'' ''¤11816'' ''¤16835'' ''§animals'' ''§atherosclerosis'' ''§mice''');
INSERT INTO public.topics VALUES (99900011, '''after'' ''bdnf'' ''brain'' ''derived'' ''did'' ''expressed'' ''expression'' ''factor'' ''hippocampus'' ''more'' ''mrna'' ''neurotrophic'' ''protein'' ''rat'' ''rats'' ''rises'' ''running'' ''sedentary'' ''wheel'' ''¤24225'' ''§animals'' ''§hippocampus'' ''§rats''');
INSERT INTO public.topics VALUES (99900012, '''cells'' ''crest'' ''express'' ''failed'' ''gene'' ''leave'' ''made'' ''melanocytes'' ''mitfa'' ''mutants'' ''needed'' ''neural'' ''no'' ''pigment'' ''sox10'' ''zebrafish'' ''¤140616'' ''¤30080'' ''§animals'' ''§neuralcrest'' ''§zebrafish''');
INSERT INTO public.topics VALUES (99900013, '''clones'' ''disc'' ''drosophila'' ''expression'' ''gene'' ''lost'' ''margin'' ''mutant'' ''notch'' ''restricts'' ''signalling'' ''wing'' ''wingless'' ''¤31293'' ''§animals'' ''§drosophilamelanogaster''');
INSERT INTO public.totals VALUES (1, 13, 33, 33, 0);
SELECT pg_catalog.setval('public.files_id_seq', 2, true);
SELECT pg_catalog.setval('public.jobs_id_seq', 1, false);
SELECT pg_catalog.setval('public.set_aside_id_seq', 1, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT assignments_pkey PRIMARY KEY (pmid, gene_id);
ALTER TABLE ONLY public.citations
    ADD CONSTRAINT citations_pkey PRIMARY KEY (pmid, version);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.gene_counts
    ADD CONSTRAINT gene_counts_pkey PRIMARY KEY (gene_id, percent);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.removals
    ADD CONSTRAINT removals_pkey PRIMARY KEY (pmid, gene_id);
ALTER TABLE ONLY public.set_aside
    ADD CONSTRAINT set_aside_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (pmid);
ALTER TABLE ONLY public.totals
    ADD CONSTRAINT totals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX assignments_by_arrival ON public.assignments USING btree (gene_id, first_indexed, pmid, confidence, year, review);
CREATE INDEX assignments_by_change ON public.assignments USING btree (change);
CREATE INDEX assignments_by_species ON public.assignments USING btree (tax_id, first_indexed, pmid, confidence);
CREATE INDEX assignments_by_subject ON public.assignments USING btree (gene_id, subject, confidence, pmid, year, review);
CREATE INDEX assignments_by_year ON public.assignments USING btree (gene_id, year, pmid, confidence, review);
CREATE INDEX citations_by_file ON public.citations USING btree (file_id);
CREATE INDEX files_by_name ON public.files USING btree (name);
CREATE INDEX files_by_state ON public.files USING btree (state);
CREATE INDEX removals_by_change ON public.removals USING btree (change);
CREATE INDEX set_aside_by_file ON public.set_aside USING btree (file_id);
CREATE INDEX topics_by_term ON public.topics USING gin (terms) WITH (gin_pending_list_limit='16384');
