#include "base/json/json.h"
#include "engine/loader/engine_library.h"
#include "hub/weights_store.h"
#include "photo/photo.h"
#include "spec/attention_types.h"
#include "support/command_line.h"
#include "support/served_weights.h"
#include "support/shape_photos.h"
#include "trace/trace_json.h"

using namespace cnm;
using namespace cnm::testing;

class TestCells : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    Path m_shapes = writeShapePhotos(m_scratch / "shapes");

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_UNLESS_SERVED(defaultBackbone);
        qputenv("XDG_DATA_HOME", (m_scratch / "home").c_str());
    }

    void everyCellHasItsFiles()
    {
        for (const char* model : {"cnm", "classical"}) {
            for (const std::string& backbone : backboneNames()) {
                for (const std::string& attention : attentionNames()) {
                    const std::string own = readModelHeader(findModel(model)).backbone;
                    if (textMatchingOf(backbone) != nullptr &&
                        own != defaultBackbone) { // It scores no classes for the starter.
                        VERIFY_FAILS_WITH(findModelFiles({model, backbone, attention}), "cnm fit makes one");
                        continue;
                    }
                    const ModelFiles files = findModelFiles({model, backbone, attention});
                    QCOMPARE(readModelHeader(files.model).attention, attention);
                    const bool isFitted = QStringList{"siglip_base", "dinov2_small", "resnet18",    "resnet50",
                                                      "densenet121", "densenet201",  "inception_v3"}
                                              .contains(backbone.c_str());
                    const AdapterKind ofOther = isFitted ? AdapterKind::Shipped : AdapterKind::Starter;
                    QCOMPARE(files.adapter.kind, backbone == own ? AdapterKind::None : ofOther);
                }
            }
        }
        VERIFY_FAILS_WITH(findModelFiles({"col-s", "", "aoa"}), "no sibling with aoa");
    }

    void aFeatureMapGivesOneThingOneColour()
    {
        const Outcome outcome = cnmRun({"caption", "--json", "--feature-map", qt(example("dog.jpg"))});
        const FeatureMap map = parseTrace(outcome.lines.at(0), "dog").featureMap;
        QVERIFY(map.size == (GridSize{14, 14}));
        using Cells = std::vector<std::pair<int, int>>;
        const auto distance = [&](const Cells& some, const Cells& others) {
            int sum = 0;
            for (const auto& [row, column] : some) {
                for (const auto& [otherRow, otherColumn] : others) {
                    for (int channel = 0; channel < 3; ++channel) {
                        sum += std::abs(map.colours[(3 * ((14 * row) + column)) + channel] -
                                        map.colours[(3 * ((14 * otherRow) + otherColumn)) + channel]);
                    }
                }
            }
            return sum;
        };
        const Cells woman{{5, 3}, {6, 3}, {7, 3}, {9, 3}};
        const Cells dog{{2, 8}, {4, 9}, {6, 10}, {7, 11}};
        QVERIFY(distance(woman, woman) + distance(dog, dog) < distance(woman, dog));
    }

    void aSwapRunsOnlyWhatItMust()
    {
        const auto engine = loadEngine({shippedTagger(), {}});
        const Photo photo = readPhoto(example("cat.jpg"));
        QStringList ran;
        const auto caption = [&](const ModelChoice& cell, const WeightsFinder& findWeights = weightsFinder({})) {
            ran.clear();
            const Trace trace = engine->caption({.width = 1,
                                                 .height = 1,
                                                 .pixels = pixelSource(photo),
                                                 .files = findModelFiles(cell),
                                                 .findWeights = findWeights,
                                                 .photoKey = "cat",
                                                 .stageDone = [&](const char* stage) { ran << stage; }});
            return QString::fromStdString(trace.caption());
        };
        const QString first = caption({});
        QVERIFY(ran.contains("detector"));
        QVERIFY(ran.contains("backbone"));
        for (const char* backbone : {defaultBackbone, "dinov2_small", "resnet18", "resnet50"}) {
            for (const std::string& attention : attentionNames()) {
                const QString text = caption({"cnm", backbone, attention});
                QVERIFY2(text.contains(" cat"), qPrintable(text));
                QVERIFY(!ran.contains("detector"));
                QCOMPARE(ran.contains("backbone"),
                         attention == attentionNames()[0] && backbone != std::string(defaultBackbone));
            }
        }
        QVERIFY(caption({"cnm", "resnet50", "", "starter"}).contains(" cat"));
        QVERIFY(caption({"classical"}).contains(" cat"));
        VERIFY_FAILS_WITH(
            caption({"cnm", "densenet121"}, [](const std::string&) -> Path { throw Error("no network"); }),
            "no network");
        QCOMPARE(caption({}), first);
    }

    void captionNamesItsCell()
    {
        const Outcome outcome = cnmRun({"caption", "--json", "--model", "classical", "--backbone", "resnet18",
                                        "--attention", "aoa", qt(example("cat.jpg"))});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const Json trace = Json::parse(outcome.lines.at(0));
        QCOMPARE(toText(trace["model"]),
                 R"({"name":"classical","backbone":"resnet18","attention":"aoa","adapter":"fitted"})");
        QCOMPARE(toText(trace["grid"]), "[8,8]");
        const Json& layer = trace["words"][0]["layers"][0];
        QVERIFY(layer["attention"]["grid"].size() == 64);
        QVERIFY(layer["heads"]["grid"].size() == 4);
        QVERIFY(!layer.contains("modules"));
        QCOMPARE(cnmRun({"caption", "--model", "col-s", "--attention", "soft", "a.jpg"}).status, 2);
    }

    void fitReplacesAnAdapterOnlyByABetterOne()
    {
        writeFileAtomically(m_scratch / "shapes" / "broken.jpg", "no picture");
        const Outcome outcome = cnmRun({"fit", qt(m_scratch / "shapes"), "--backbone", "resnet18", "--limit", "24"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QVERIFY2(outcome.errors.contains("through the shipped adapter"), qPrintable(outcome.errors));
        QVERIFY2(outcome.errors.contains("so it is not used"), qPrintable(outcome.errors));
        QCOMPARE(findModelFiles({"cnm", "resnet18"}).adapter.kind, AdapterKind::Shipped);

        // The adapter from the shapes is poor on real photos, so one from crops of those beats it.
        const Path own = ownAdapterFile("resnet18", defaultBackbone);
        std::filesystem::rename(outcome.lines.at(0), own);
        const std::string poor = readFile(own, 1 << 24);
        std::filesystem::create_directories(m_scratch / "crops");
        for (int crop = 0; crop < 40; ++crop) {
            const QImage photo(
                qt(example(std::array{"cat.jpg", "coffee.jpg", "astronaut.jpg", "photographer.jpg"}[crop % 4])));
            photo.copy(photo.rect().adjusted(crop, crop, -crop, 0))
                .save(qt(m_scratch / "crops" / (std::to_string(crop) + ".jpg")));
        }
        const Outcome better = cnmRun({"fit", qt(m_scratch / "crops"), "--backbone", "resnet18"});
        QVERIFY2(better.errors.contains("uses it from now on"), qPrintable(better.errors));
        QVERIFY2(readFile(own, 1 << 24) != poor, qPrintable(better.errors));
        const AdapterFile adapter = findModelFiles({"cnm", "resnet18"}).adapter;
        QVERIFY(adapter.kind == AdapterKind::Own);
        QVERIFY(adapter.file == better.lines.at(0));
        QCOMPARE(cnmRun({"caption", "--backbone", "resnet18", qt(example("cat.jpg"))}).status, 0);
        QVERIFY(cnmRun({"caption", "--backbone", "resnet50", "--adapter", qt(adapter.file), "a.jpg"})
                    .errors.contains("it adapts resnet18"));
        QVERIFY(cnmRun({"fit", qt(example("")), "--backbone", "resnet18"}).errors.contains("it has 6 usable photos"));
    }

    void fitTrainsOnCachedFeatures()
    {
        for (const QString backbone : {"dinov2_small", "resnet18"}) {
            QCOMPARE(cnmRun({"features", qt(m_shapes), "-o", qt(m_scratch / "grids-") + backbone, "--backbone",
                             backbone, "--grid", "8"})
                         .status,
                     0);
        }
        const auto fit = [&](const QString& epochs) {
            const Path file = m_scratch / ("after-" + epochs.toStdString());
            cnmRun({"fit", qt(m_shapes), "--model", "classical", "--starter", "--features",
                    qt(m_scratch / "grids-resnet18"), "--target-features", qt(m_scratch / "grids-dinov2_small"),
                    "--epochs", epochs, "-o", qt(file)});
            return readFile(file, 1 << 24);
        };
        QVERIFY(fit("1") != fit("2"));
    }

    void aCacheGoesOnWithItsOwnBackbone()
    {
        const QStringList features{"features", qt(m_shapes), "-o", qt(m_scratch / "begun"), "--grid", "2", "--limit"};
        QCOMPARE(cnmRun(features + QStringList{"2", "--backbone", "resnet18"}).status, 0);
        const Outcome continued = cnmRun(features + QStringList{"3"});
        QVERIFY2(continued.status == 0, qPrintable(continued.errors));
        QVERIFY2(continued.lines.at(0).starts_with("3 photos"), qPrintable(continued.errors));
        QVERIFY(cnmRun(features + QStringList{"4", "--backbone", "resnet50"}).errors.contains("holds resnet18"));
    }

    void gridRunsOneJobAtATimeAndReports()
    {
        const QStringList run{"grid",
                              "run",
                              qt(m_shapes),
                              "-o",
                              qt(m_scratch / "grid"),
                              "--backbones",
                              "resnet18,resnet50",
                              "--attentions",
                              "soft,aoa",
                              "--grid",
                              "2",
                              "--recipe",
                              qt(fixture("toy/classical.json"))};
        QCOMPARE(cnmRun(run + QStringList{"--list"}).lines.at(7), "8\tresnet50-aoa-seed2");
        QCOMPARE(cnmRun(run + QStringList{"--job", "9"}).status, 2);
        for (const char* job : {"1", "4"}) {
            QCOMPARE(cnmRun(run + QStringList{"--job", job}).lines.size(), 1U);
        }
        const QStringList report{"grid", "report", "--json", qt(m_scratch / "grid")};
        QVERIFY(cnmRun(report).errors.contains("no cider for resnet18 + aoa, resnet50 + soft"));
        const Path done = m_scratch / "grid" / "resnet18-soft-seed1" / "cell.json";
        const auto written = std::filesystem::last_write_time(done);
        QCOMPARE(cnmRun(run, "cnm-server").lines.size(), 8U);
        QVERIFY(std::filesystem::last_write_time(done) == written);
        const Json json = Json::parse(cnmRun(report).lines.at(0));
        QVERIFY(json["cells"].size() == 4);
        QVERIFY(json["cells"][3]["runs"] == 2);
        QVERIFY(json["share"].contains("noise"));
        QVERIFY(json["rankings"].size() == 5);
        QVERIFY(json["cells"][0].contains("best_epoch"));
        QVERIFY(cnmRun(run + QStringList{"--limit", "30"}).errors.contains("another recipe, split, limit or grid"));
    }
};

QTEST_GUILESS_MAIN(TestCells)
#include "test_cells.moc"
