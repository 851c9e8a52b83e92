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
INSERT INTO public.assignments VALUES (1, 672, 9606, 1, 0.558198618569338, 0.9857310652732849, 0.965893566608429, 0, false, false, 'ced0fccacc80', 1798913308.83948, 1);
INSERT INTO public.assignments VALUES (4, 672, 9606, 1, 0.558198618569338, 0.9857310652732849, 0.965893566608429, 0, false, false, 'ced0fccacc80', 1798913311.147529, 5);
INSERT INTO public.assignments VALUES (2, 672, 9606, 1, 0.563011927426573, 0.9884564876556396, 0.909799337387085, 0, false, false, 'ced0fccacc80', 1798913308.83948, 9);
INSERT INTO public.assignments VALUES (2, 3845, 9606, 1, 0.18662468741098007, 0.9875970482826233, 0.48754826188087463, 0, false, false, 'ced0fccacc80', 1798913308.83948, 10);
INSERT INTO public.assignments VALUES (3, 7157, 9606, 1, 0.35936410258813084, 0.9842012524604797, 0.9631185531616211, 0, false, false, 'ced0fccacc80', 1798913308.83948, 11);
INSERT INTO public.assignments VALUES (6, 7157, 9606, 1, 0.35936410258813084, 0.9842012524604797, 0.9631185531616211, 0, false, false, 'ced0fccacc80', 1798913311.213139, 12);
INSERT INTO public.citations VALUES (1, 1, 5000002, 1, 0, false, true, -8431941362198565459, 'ced0fccacc80', 0, NULL, false, false, '\x28b52ffd20421102009d01d9334d75746174696f6e73206f66207468652042524341312067656e6520696e2068756d616e206272656173742063616e6365722ea001c0c0a0a0a0a0909090', '\x000000001100000016000000001185793f', '\x00000000a0020000', '\x00000000a0020000862500000100000098af6d59c3dce13fdf587c3fcd44773f');
INSERT INTO public.citations VALUES (4, 1, 5000004, 2, 0, false, true, -8431941362198565459, 'ced0fccacc80', 0, NULL, false, false, '\x28b52ffd20421102009d04d9334d75746174696f6e73206f66207468652042524341312067656e6520696e2068756d616e206272656173742063616e6365722ea001c0c0a0a0a0a0909090', '\x000000001100000016000000001185793f', '\x00000000a0020000', '\x00000000a0020000862500000100000098af6d59c3dce13fdf587c3fcd44773f');
INSERT INTO public.citations VALUES (5, 1, 5000006, 3, 0, true, false, 0, '', 0, NULL, false, false, '\x', '\x', '\x', '\x');
INSERT INTO public.citations VALUES (2, 1, 5000007, 4, 0, false, true, -8570548791960541621, 'ced0fccacc80', 0, NULL, false, false, '\x28b52ffd206405030044059d02d9334d75746174696f6e73206f66207468652042524341312067656e6520696e2068756d616e206272656173742063616e6365722ed92157652073657175656e6365644b5241532e01c0c0a0a0a0a09090900310055d901a28f06506', '\x0000000011000000160000000057fa7e3f000000004b0000004f000000007dde7e3f', '\x00000000a002000001000000050f0000', '\x00000000a0020000862500000100000006c3f1963104e23f7c0b7d3f9ce8683f00000000050f000086250000010000008937875851e3c73f29d37c3fed9ff93e');
INSERT INTO public.citations VALUES (3, 1, 5000007, 4, 1, false, true, -3936093257600705578, 'ced0fccacc80', 0, NULL, false, false, '\x28b52ffd20410902009d03d9324d75746174696f6e73206f662074686520545035332067656e6520696e2068756d616e206272656173742063616e6365722ea001c0c0a0a0a0a0909090', '\x00000000110000001500000000b5fa773f', '\x00000000f51b0000', '\x00000000f51b00008625000001000000fb3bfe4ad2ffd63f9df47b3ff08e763f');
INSERT INTO public.citations VALUES (6, 1, 5000007, 4, 2, false, true, -3936093257600705578, 'ced0fccacc80', 0, NULL, false, false, '\x28b52ffd20410902009d06d9324d75746174696f6e73206f662074686520545035332067656e6520696e2068756d616e206272656173742063616e6365722ea001c0c0a0a0a0a0909090', '\x00000000110000001500000000b5fa773f', '\x00000000f51b0000', '\x00000000f51b00008625000001000000fb3bfe4ad2ffd63f9df47b3ff08e763f');
INSERT INTO public.files VALUES (1, 'pubmed25n0001.xml', '/data/baseline/pubmed25n0001.xml', 25, 1, '1051-e2672ffc', true, 5000002, '{"method":"best","tax_ids":[],"genetics_only":false,"min_mention_probability":null}', 'ced0fccacc80', 'done', NULL, 3, 0, 1798913308.756294, 1798913308.912176);
INSERT INTO public.files VALUES (2, 'pubmed25n0002.xml', '/data/pubmed25n0002.xml', 25, 2, '481-486096d1', false, 5000004, '{"method":"best","tax_ids":[],"genetics_only":false,"min_mention_probability":null}', 'ced0fccacc80', 'done', NULL, 2, 1, 1798913311.089574, 1798913311.165675);
INSERT INTO public.files VALUES (3, 'pubmed25n0003.xml', '/data/pubmed25n0003.xml', 25, 3, '98-1d67829a', false, 5000006, '{"method":"best","tax_ids":[],"genetics_only":false,"min_mention_probability":null}', 'ced0fccacc80', 'done', NULL, 0, 1, 1798913311.172038, 1798913311.184291);
INSERT INTO public.files VALUES (4, 'mine.pubtator', '/data/mine.pubtator', NULL, NULL, NULL, false, 5000007, '{"method":"best","tax_ids":[],"genetics_only":false,"min_mention_probability":null}', 'ced0fccacc80', 'done', NULL, 3, 0, 1798913311.204482, 1798913311.220253);
INSERT INTO public.gene_counts VALUES (3845, 98, 1);
INSERT INTO public.gene_counts VALUES (672, 98, 3);
INSERT INTO public.gene_counts VALUES (7157, 98, 2);
INSERT INTO public.removals VALUES (5, 7157, 1798913311.147529, 8);
INSERT INTO public.topics VALUES (1, '''brca1'' ''breast'' ''cancer'' ''gene'' ''human'' ''mutations'' ''¤672''');
INSERT INTO public.topics VALUES (4, '''brca1'' ''breast'' ''cancer'' ''gene'' ''human'' ''mutations'' ''¤672''');
INSERT INTO public.topics VALUES (2, '''brca1'' ''breast'' ''cancer'' ''gene'' ''human'' ''kras'' ''mutations'' ''sequenced'' ''¤3845'' ''¤672''');
INSERT INTO public.topics VALUES (3, '''breast'' ''cancer'' ''gene'' ''human'' ''mutations'' ''tp53'' ''¤7157''');
INSERT INTO public.topics VALUES (6, '''breast'' ''cancer'' ''gene'' ''human'' ''mutations'' ''tp53'' ''¤7157''');
INSERT INTO public.totals VALUES (1, 5, 6, 12, 0);
SELECT pg_catalog.setval('public.files_id_seq', 4, true);
SELECT pg_catalog.setval('public.jobs_id_seq', 1, false);
SELECT pg_catalog.setval('public.set_aside_id_seq', 1, false);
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
